# shellcheck shell=bash
# Fetches the distribution's source packages, with an apt state of our own, so
# that the machine needs no deb-src line and we need no root.

# A deb-src line for each part of the release that the machine installs from.
source_lines() {
  local ID VERSION_CODENAME
  # shellcheck source=/dev/null
  source /etc/os-release
  # shellcheck disable=SC2016 # apt expands these.
  apt-get indextargets --format '$(REPO_URI) $(RELEASE) $(COMPONENT)' \
    'Created-By: Packages' "Release: $VERSION_CODENAME" "Origin: ${ID^}" |
    sort --unique | sed "s|^|deb-src [signed-by=/usr/share/keyrings/$ID-archive-keyring.gpg] |"
}

# private_apt STATE ARGUMENT...
private_apt() {
  local state=$1
  shift
  apt-get -q -o Dir::Etc::SourceList="$state/sources.list" -o Dir::Etc::SourceParts=- \
    -o Dir::State::Lists="$state/lists" -o Dir::Cache="$state" "$@"
}

# unpack_source PACKAGE DOWNLOADS FOLDER: with the distribution's patches applied,
# unless the mirror has only the upstream archive.
unpack_source() {
  local package=$1 state=$2/apt downloads=$2/$1 folder=$3
  if [[ ! -e $downloads/complete ]]; then
    mkdir -p "$state/lists/partial" "$downloads" &&
      source_lines >"$state/sources.list" &&
      private_apt "$state" update || return
    if ! (cd "$downloads" && private_apt "$state" source --only-source --download-only "$package"); then
      echo "warning: trying $package without the distribution's patches" >&2
      mkdir -p "$folder" &&
        tar --extract --file "$downloads"/*.orig.tar.?z --directory "$folder" --strip-components=1
      return
    fi
    touch "$downloads/complete"
  fi
  dpkg-source --no-copy --extract "$downloads"/*.dsc "$folder"
}

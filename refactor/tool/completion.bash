# shellcheck shell=bash
# Completion for bash. The words come from the tool's own help.
_firstuse() {
  local tool=$1 typed=$2 command=${COMP_WORDS[1]} words=
  if ((COMP_CWORD == 1)); then
    words=$("$tool" --help | grep -oE '^  [-a-z]+')
  elif [[ $command == explain ]]; then
    words=$("$tool" explain | grep '^firstuse-')
  elif [[ $typed == -* ]]; then
    words=$("$tool" "$command" --help 2>/dev/null | grep -oE '^  -[-a-z]+')
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$typed")
}
complete -o default -F _firstuse firstuse

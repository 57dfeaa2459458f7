# Add to .gitlab-ci.yml, and fill in the variables. It fails on findings that
# .firstuse-baseline lacks, shows them on the merge request, and publishes a patch for them.
firstuse:
  image: condaforge/miniforge3
  variables:
    # firstuse's repository, and a commit of it in full.
    FIRSTUSE_URL: URL
    FIRSTUSE_COMMIT: COMMIT
    # From conda-forge: what it takes to configure your project. No GPU is needed.
    TOOLS: cmake cuda-nvcc cuda-cudart-dev cuda-version=12.9
    GIT_SUBMODULE_STRATEGY: recursive
  cache:
    key: firstuse-$FIRSTUSE_COMMIT
    paths: [.firstuse-channel, build/.firstuse-cache]
    when: always
  before_script:
    - work=$(mktemp --directory) && git init --quiet "$work/firstuse"
    - git -C "$work/firstuse" fetch --quiet --depth=1 "$FIRSTUSE_URL" "$FIRSTUSE_COMMIT"
    - git -C "$work/firstuse" checkout --quiet FETCH_HEAD
    - '"$work/firstuse/examples/ci/install-firstuse" .firstuse-channel "$work/tools" $TOOLS'
    - export CONDA_PREFIX=$work/tools PATH=$work/tools/bin:$PATH
    - for script in "$CONDA_PREFIX"/etc/conda/activate.d/*.sh; do source "$script"; done
  script:
    - cmake -S . -B build -G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
    - status=0
    - firstuse check -p build --baseline=.firstuse-baseline --format=gitlab > firstuse.json || status=$?
    - '[ $status = 0 ] || firstuse fix -p build --baseline=.firstuse-baseline --keep-going --diff > firstuse.patch || true'
    - exit $status
  artifacts:
    when: always
    paths: [firstuse.patch]
    reports:
      codequality: firstuse.json

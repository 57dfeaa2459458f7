# As github.yml, with the parsing spread over four machines. "Re-run failed jobs"
# repeats only a shard that was lost, and then the merge.
name: firstuse
on: [push, pull_request]
permissions:
  contents: read
env:
  # firstuse's repository, and a commit of it in full.
  FIRSTUSE_URL: URL
  FIRSTUSE_COMMIT: COMMIT
  # From conda-forge: what it takes to configure your project. No GPU is needed.
  TOOLS: cmake cuda-nvcc cuda-cudart-dev cuda-version=12.9

jobs:
  # Shards belong to one build of firstuse, so one job makes it for all.
  package:
    runs-on: ubuntu-latest
    steps:
      - uses: mamba-org/setup-micromamba@v3
      - uses: actions/cache/restore@v5
        id: package
        with:
          path: ${{ runner.temp }}/channel
          key: firstuse-package-${{ env.FIRSTUSE_COMMIT }}
      - name: Install
        run: |
          git init --quiet "$RUNNER_TEMP/firstuse"
          git -C "$RUNNER_TEMP/firstuse" fetch --quiet --depth=1 "$FIRSTUSE_URL" "$FIRSTUSE_COMMIT"
          git -C "$RUNNER_TEMP/firstuse" checkout --quiet FETCH_HEAD
          # shellcheck disable=SC2086 # A list of words.
          "$RUNNER_TEMP/firstuse/examples/ci/install-firstuse" "$RUNNER_TEMP/channel" "$RUNNER_TEMP/tools" $TOOLS
          echo "$RUNNER_TEMP/tools/bin" >> "$GITHUB_PATH"
      # Saved at once, so that a gate which fails does not cost the next run a build.
      - uses: actions/cache/save@v5
        if: steps.package.outputs.cache-hit != 'true'
        with:
          path: ${{ runner.temp }}/channel
          key: firstuse-package-${{ env.FIRSTUSE_COMMIT }}
      - uses: actions/upload-artifact@v7
        with:
          name: channel
          path: ${{ runner.temp }}/channel
          overwrite: true

  index:
    needs: package
    runs-on: ubuntu-latest
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - uses: actions/checkout@v7
        with:
          submodules: recursive
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v3
      - uses: actions/download-artifact@v8
        with:
          name: channel
          path: ${{ runner.temp }}/channel
      - name: Install
        run: |
          # shellcheck disable=SC2086 # A list of words.
          micromamba create --yes --prefix "$RUNNER_TEMP/tools" -c "$RUNNER_TEMP/channel" -c conda-forge firstuse $TOOLS
          echo "$RUNNER_TEMP/tools/bin" >> "$GITHUB_PATH"
      - uses: actions/cache@v5
        with:
          path: build/.firstuse-cache
          key: firstuse-shard-${{ matrix.shard }}-${{ github.sha }}
          restore-keys: firstuse-shard-${{ matrix.shard }}-
      - name: Configure
        run: micromamba run --prefix "$RUNNER_TEMP/tools" cmake -S . -B build -G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
      - name: Summarise one share
        run: firstuse index -p build --shard=${{ matrix.shard }}/4 --index=shards
      - uses: actions/upload-artifact@v7
        with:
          name: shard-${{ matrix.shard }}
          path: shards
          overwrite: true

  check:
    needs: index
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          submodules: recursive
          persist-credentials: false
      - uses: mamba-org/setup-micromamba@v3
      - uses: actions/download-artifact@v8
        with:
          name: channel
          path: ${{ runner.temp }}/channel
      - name: Install
        run: |
          # shellcheck disable=SC2086 # A list of words.
          micromamba create --yes --prefix "$RUNNER_TEMP/tools" -c "$RUNNER_TEMP/channel" -c conda-forge firstuse $TOOLS
          echo "$RUNNER_TEMP/tools/bin" >> "$GITHUB_PATH"
      - uses: actions/download-artifact@v8
        with:
          pattern: shard-*
          path: shards
      - name: Configure
        run: micromamba run --prefix "$RUNNER_TEMP/tools" cmake -S . -B build -G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
      - name: Gate on new findings
        id: gate
        run: firstuse check -p build --index=shards --baseline=.firstuse-baseline --format=github
      - name: Write the patch
        if: failure() && steps.gate.outcome == 'failure'
        run: firstuse fix -p build --index=shards --baseline=.firstuse-baseline --diff > firstuse.patch || [ $? = 1 ]
      - uses: actions/upload-artifact@v7
        if: failure() && steps.gate.outcome == 'failure'
        with:
          name: firstuse
          path: firstuse.patch

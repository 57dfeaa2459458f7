# Copy to .github/workflows/firstuse.yml, and fill in env. It fails on findings that
# .firstuse-baseline lacks, annotates them, and publishes a patch for them and a report.
# It uses no secret, variable or write permission, so a pull request from a fork can run it.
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
  check:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          submodules: recursive
          persist-credentials: false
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
      - uses: actions/cache@v5
        with:
          path: build/.firstuse-cache
          key: firstuse-summaries-${{ github.sha }}
          restore-keys: firstuse-summaries-
      - name: Configure
        run: micromamba run --prefix "$RUNNER_TEMP/tools" cmake -S . -B build -G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
      - name: Gate on new findings
        id: gate
        run: firstuse check -p build --baseline=.firstuse-baseline --format=github
      - name: Write the patch and the report
        if: failure() && steps.gate.outcome == 'failure'
        run: |
          firstuse check -p build --baseline=.firstuse-baseline --keep-going --html=firstuse.html || [ -s firstuse.html ]
          firstuse fix -p build --baseline=.firstuse-baseline --keep-going --diff > firstuse.patch || [ $? = 1 ]
      - uses: actions/upload-artifact@v7
        if: failure() && steps.gate.outcome == 'failure'
        with:
          name: firstuse
          path: |
            firstuse.patch
            firstuse.html

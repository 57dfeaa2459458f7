# As github.yml, with the parsing spread over four machines. "Re-run failed jobs"
# repeats only a shard that was lost, and then the merge.
name: firstuse
on: [push, pull_request]
permissions:
  contents: read

jobs:
  index:
    runs-on: ubuntu-latest
    container: debian:12
    strategy:
      fail-fast: false
      matrix:
        shard: [1, 2, 3, 4]
    steps:
      - name: Install
        env:
          PACKAGE: ${{ vars.FIRSTUSE_PACKAGE }}
        run: |
          apt-get update && apt-get install --yes cmake curl g++ git ninja-build
          curl --fail --location --output /tmp/firstuse.deb "$PACKAGE"
          apt-get install --yes /tmp/firstuse.deb
      - uses: actions/checkout@v4
      - uses: actions/cache@v4
        with:
          path: build/.firstuse-cache
          key: firstuse-${{ matrix.shard }}-${{ github.sha }}
          restore-keys: firstuse-${{ matrix.shard }}-
      - name: Configure
        run: cmake -S . -B build -G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
      - name: Summarise one share
        run: firstuse index -p build --shard=${{ matrix.shard }}/4 --index=shards
      - uses: actions/upload-artifact@v4
        with:
          name: shard-${{ matrix.shard }}
          path: shards
          overwrite: true

  check:
    needs: index
    runs-on: ubuntu-latest
    container: debian:12
    steps:
      - name: Install
        env:
          PACKAGE: ${{ vars.FIRSTUSE_PACKAGE }}
        run: |
          apt-get update && apt-get install --yes cmake curl g++ git ninja-build
          curl --fail --location --output /tmp/firstuse.deb "$PACKAGE"
          apt-get install --yes /tmp/firstuse.deb
      - uses: actions/checkout@v4
      - uses: actions/download-artifact@v4
        with:
          pattern: shard-*
          path: shards
      - name: Configure
        run: cmake -S . -B build -G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
      - name: Gate on new findings
        run: firstuse check -p build --index=shards --baseline=.firstuse-baseline --format=github
      - name: Write the patch
        if: failure()
        run: firstuse fix -p build --index=shards --baseline=.firstuse-baseline --diff > firstuse.patch || [ $? = 1 ]
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: firstuse
          path: firstuse.patch

# Copy to .github/workflows/firstuse.yml. It fails on findings that .firstuse-baseline
# lacks, annotates them, and publishes a patch for them and a report.
# Set the repository variable FIRSTUSE_PACKAGE to the URL of a firstuse .deb.
name: firstuse
on: [push, pull_request]
permissions:
  contents: read

jobs:
  check:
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
      - uses: actions/cache@v4
        with:
          path: build/.firstuse-cache
          key: firstuse-${{ github.sha }}
          restore-keys: firstuse-
      - name: Configure
        run: cmake -S . -B build -G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
      - name: Gate on new findings
        run: firstuse check -p build --baseline=.firstuse-baseline --format=github
      - name: Write the patch and the report
        if: failure()
        run: |
          firstuse fix -p build --baseline=.firstuse-baseline --diff > firstuse.patch || [ $? = 1 ]
          firstuse check -p build --baseline=.firstuse-baseline --html=firstuse.html || [ $? = 1 ]
      - uses: actions/upload-artifact@v4
        if: failure()
        with:
          name: firstuse
          path: |
            firstuse.patch
            firstuse.html

# Add to .gitlab-ci.yml. It fails on findings that .firstuse-baseline lacks, and
# publishes a patch for them and a report.
# Set the variable FIRSTUSE_PACKAGE to the URL of a firstuse .deb.
firstuse:
  image: debian:12
  cache:
    key: firstuse
    paths: [build/.firstuse-cache]
    when: always
  before_script:
    - apt-get update && apt-get install --yes cmake curl g++ git ninja-build
    - curl --fail --location --output /tmp/firstuse.deb "$FIRSTUSE_PACKAGE"
    - apt-get install --yes /tmp/firstuse.deb
  script:
    - cmake -S . -B build -G Ninja -DCMAKE_EXPORT_COMPILE_COMMANDS=ON
    - firstuse check -p build --baseline=.firstuse-baseline --html=firstuse.html
  after_script:
    - '[ "$CI_JOB_STATUS" = success ] || firstuse fix -p build --baseline=.firstuse-baseline --diff > firstuse.patch || [ $? = 1 ]'
  artifacts:
    when: on_failure
    paths: [firstuse.patch, firstuse.html]

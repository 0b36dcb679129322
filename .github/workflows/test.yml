# Builds and tests natively on the three desktop systems. None of these runners has a GPU, so those tests are skipped.
name: test

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    strategy:
      fail-fast: false
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - run: scripts/test

  macos:
    strategy:
      fail-fast: false
      matrix:
        runner: [macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    timeout-minutes: 60
    steps:
      - uses: actions/checkout@v4
      - name: Install the libraries
        run: |
          brew install libpng jpeg-turbo isa-l webp libtiff libexif libcsv yajl utf8proc giflib little-cms2 \
            libheif libavif jpeg-xl openexr cmocka
      - name: Install the shell and the tools that the tests are written for
        run: |
          brew install bash coreutils gnu-sed
          echo "$(brew --prefix coreutils)/libexec/gnubin" >> "$GITHUB_PATH"
          echo "$(brew --prefix gnu-sed)/libexec/gnubin" >> "$GITHUB_PATH"
      - run: cmake -B build -DGPUBLUR_TESTS=ON -DCMAKE_PREFIX_PATH="$(brew --prefix)" -DCMAKE_FIND_FRAMEWORK=LAST
      - run: cmake --build build --parallel 4
      - run: ctest --test-dir build --parallel 4 --output-on-failure --no-tests=error --label-exclude gpu

  windows:
    runs-on: windows-2025
    timeout-minutes: 60
    defaults:
      run:
        shell: msys2 {0}
    steps:
      - uses: actions/checkout@v4
      - uses: msys2/setup-msys2@v2
        with:
          msystem: UCRT64
          install: diffutils findutils
          pacboy: >-
            gcc:p clang:p cmake:p ninja:p cmocka:p libpng:p libjpeg-turbo:p zlib:p zstd:p libwebp:p libtiff:p
            libexif:p expat:p yajl:p libutf8proc:p giflib:p lcms2:p libheif:p libavif:p libjxl:p openexr:p
      - run: cmake -B build -G Ninja -DCMAKE_C_COMPILER=gcc -DCMAKE_CXX_COMPILER=g++ -DGPUBLUR_TESTS=ON
      - run: cmake --build build
      - run: ctest --test-dir build --parallel 4 --output-on-failure --no-tests=error

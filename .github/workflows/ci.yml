name: ci

on:
  push:
  pull_request:

permissions:
  contents: read

jobs:
  linux:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
        with:
          # The tests build an earlier commit.
          fetch-depth: 0
      - uses: mamba-org/setup-micromamba@v3
      - run: .ci/run

  macos:
    runs-on: macos-latest
    steps:
      - uses: actions/checkout@v7
      # Without CI set, the shells that come from conda-forge are left out.
      - run: env -u CI ci/test

  package:
    if: startsWith(github.ref, 'refs/tags/v')
    needs: [linux, macos]
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/checkout@v7
      - run: ci/release
      - uses: actions/upload-artifact@v7
        with:
          name: ${{ matrix.runner }}
          path: dist/*.tar.gz

  release:
    needs: package
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          path: dist
          merge-multiple: true
      - working-directory: dist
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          home=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY
          shasum -a 256 canary-*.tar.gz > SHA256SUMS
          ../ci/formula SHA256SUMS "${GITHUB_REF_NAME#v}" "$home/releases/download/$GITHUB_REF_NAME" "$home" > canary.rb
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes ./* ../install.sh

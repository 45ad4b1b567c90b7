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
      - uses: mamba-org/setup-micromamba@v3
      # One test renames the machine, within a namespace of its own.
      - run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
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
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - run: ci/release
      - uses: actions/upload-artifact@v7
        with:
          name: dist
          path: dist

  try:
    needs: package
    strategy:
      matrix:
        runner: [ubuntu-24.04, ubuntu-24.04-arm, macos-15, macos-15-intel]
    runs-on: ${{ matrix.runner }}
    steps:
      - uses: actions/download-artifact@v8
        with:
          name: dist
      - run: CANARY_RELEASE_URL="file://$PWD" sh install.sh
      - run: ~/.local/bin/canary sim office-day

  release:
    needs: try
    runs-on: ubuntu-latest
    permissions:
      contents: write
    steps:
      - uses: actions/checkout@v7
      - uses: actions/download-artifact@v8
        with:
          name: dist
          path: dist
      - working-directory: dist
        env:
          GH_TOKEN: ${{ github.token }}
        run: |
          home=$GITHUB_SERVER_URL/$GITHUB_REPOSITORY
          ../ci/formula SHA256SUMS "${GITHUB_REF_NAME#v}" "$home/releases/download/$GITHUB_REF_NAME" "$home" > canary.rb
          gh release create "$GITHUB_REF_NAME" --draft --generate-notes ./*

name: Test

on: [push, pull_request]

jobs:
  linux:
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v5
      - run: rustup default 1.95
      - run: ./dev test

  # These runners have no driver for Vulkan or OpenGL, so only wgpu draws: on Direct3D 12 and on Metal.
  desktops:
    strategy:
      fail-fast: false
      matrix:
        os: [windows-latest, macos-latest]
    runs-on: ${{ matrix.os }}
    env:
      PLEACH_BACKENDS: wgpu
    steps:
      - uses: actions/checkout@v5
      - run: rustup default 1.95
      - run: cargo build --locked --workspace --all-targets --exclude pleach-python
      - run: cargo test --locked --workspace --lib --bins --exclude pleach-python --exclude pleach-vulkan --exclude pleach-opengl
      - run: cargo test --locked --workspace --test suite -- conformance cross_process formats

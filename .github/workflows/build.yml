name: Test and build

on:
  push:
    branches: [main]
  pull_request:
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: ${{ github.workflow }}-${{ github.ref }}
  cancel-in-progress: true

env:
  UV_PYTHON: "3.11"
  # What Qt and its video decoder need. The Linux app takes its copies of many of these libraries.
  QT_PACKAGES: >-
    fonts-dejavu-core libdbus-1-3 libegl1 libfontconfig1 libgl1 libglib2.0-0 libwayland-client0
    libwayland-cursor0 libxcb-cursor0 libxcb-icccm4 libxcb-keysyms1 libxcb-randr0 libxcb-shape0
    libxcb-xfixes0 libxkbcommon-x11-0 libdrm2 libpulse0 libva2 libva-drm2 libxext6 libxrandr2

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v5
      - uses: astral-sh/setup-uv@v7
      - name: Install system packages
        run: |
          sudo apt-get update
          xargs sudo apt-get install -y desktop-file-utils poppler-utils <<< "$QT_PACKAGES"
      - name: Lint
        run: |
          uv run ruff check .
          uv run ruff format --check .
          uv run mypy
          uv run lint-imports
      - name: Check the pins and their wheels
        run: uv run tools/pin.py --check
      - name: Fetch the oldest Keras and the pretrained network, without which their tests are skipped
        run: |
          uv pip install --no-deps --target build/oldest-keras keras==3.10.0
          LAYERLAB_HOME=build/pretrained uv run layerlab download
      - name: Test
        run: uv run pytest -n 2
      - name: Train and draw on the newest Python
        run: uv run --python 3.14 pytest -m slow tests/gui/test_first_run.py

  app:
    needs: test
    name: app (${{ matrix.system }})
    runs-on: ${{ matrix.runner }}
    container: ${{ matrix.container }}
    timeout-minutes: 45
    strategy:
      fail-fast: false
      matrix:
        include:
          # The app runs only on a Linux at least as new as the one that built it.
          - { system: Linux, runner: ubuntu-latest, container: "ubuntu:22.04" }
          - { system: Windows, runner: windows-latest }
          - { system: macOS, runner: macos-latest }
    steps:
      - name: Install system packages
        if: runner.os == 'Linux'
        env:
          DEBIAN_FRONTEND: noninteractive
        run: |
          apt-get update
          echo "$QT_PACKAGES" | xargs apt-get install -y binutils ca-certificates dbus xdotool xvfb
      - uses: actions/checkout@v5
      - uses: astral-sh/setup-uv@v7
      - name: Build
        run: uv run --no-project tools/bundle.py
      - name: Smoke-test
        run: uv run --no-project tools/bundle.py --smoke-test
      - name: Add the shortcut
        if: runner.os == 'Windows'
        run: dist/LayerLab/LayerLab-console.exe shortcut
      - uses: actions/upload-artifact@v5
        with:
          name: LayerLab-${{ matrix.system }}
          path: dist/LayerLab-*
          compression-level: 0
          if-no-files-found: error
          retention-days: 14

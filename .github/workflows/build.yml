name: Test and build

on: [push, pull_request]

permissions:
  contents: read

jobs:
  build:
    strategy:
      fail-fast: false
      matrix:
        include:
          - { os: ubuntu-22.04, program: screeline }
          - { os: macos-latest, program: Screeline.app/Contents/MacOS/screeline }
          - { os: windows-latest, program: screeline-console.exe }
    runs-on: ${{ matrix.os }}
    timeout-minutes: 60
    defaults:
      run:
        shell: bash
    steps:
      - uses: actions/checkout@v4
      - uses: actions/setup-python@v5
        with:
          python-version: "3.11"
      - name: Install Qt's system libraries
        if: runner.os == 'Linux'
        run: sudo apt-get update && xargs sudo apt-get install -y <resources/packaging/debian-packages.txt
      - name: Let Qt find fonts without a screen
        if: runner.os == 'Windows'
        run: echo "QT_QPA_FONTDIR=C:/Windows/Fonts" >>"$GITHUB_ENV"
      - run: python -m pip install -c resources/packaging/constraints.txt -e ".[test]"
      - run: python -m pytest
        timeout-minutes: 30
      - run: python resources/packaging/build.py
      - run: dist/screeline/${{ matrix.program }} self-test
        timeout-minutes: 10
      - uses: actions/upload-artifact@v4
        with:
          name: screeline-${{ matrix.os }}
          path: dist/screeline-*

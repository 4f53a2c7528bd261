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
          - { os: macos-latest, program: screeline }
          - { os: windows-latest, program: screeline-console.exe }
    runs-on: ${{ matrix.os }}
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
      - run: python resources/packaging/build.py
      - run: dist/screeline/${{ matrix.program }} self-test
      - uses: actions/upload-artifact@v4
        with:
          name: screeline-${{ matrix.os }}
          path: dist/screeline-*

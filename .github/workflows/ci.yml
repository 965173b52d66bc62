name: CI

on:
  push:
    branches: [main]
  pull_request:

permissions:
  contents: read

jobs:
  test:
    strategy:
      fail-fast: false
      matrix:
        os: [ubuntu-latest, macos-latest, windows-latest]
    runs-on: ${{ matrix.os }}
    timeout-minutes: 90
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
          fetch-depth: 0 # tests/released runs the notebooks of commit 9ceaec8.
      - uses: ./.github/actions/conformance-file
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      # The widget tests use the Chrome that every runner has.
      - run: python run.py doctor
      - run: python run.py test

  compat:
    strategy:
      fail-fast: false
      matrix:
        pyspark: ["3.5", "4.0", "4.1", "4.2"]
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: ./.github/actions/conformance-file
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - run: python run.py compat ${{ matrix.pyspark }}

  site:
    runs-on: ubuntu-latest
    timeout-minutes: 30
    steps:
      - uses: actions/checkout@v7
        with:
          persist-credentials: false
      - uses: actions/setup-python@v7
        with:
          python-version-file: .python-version
      - run: python run.py lint
      - run: python run.py site
      - uses: actions/upload-pages-artifact@v5
        with:
          path: site

  # Needs Settings > Pages > Source set to "GitHub Actions".
  publish:
    if: github.event_name == 'push'
    needs: [test, compat, site]
    runs-on: ubuntu-latest
    concurrency: pages
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - id: deploy
        uses: actions/deploy-pages@v5

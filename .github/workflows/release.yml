name: Release

on:
  push:
    tags: ['v[0-9]*']

permissions:
  contents: read

jobs:
  test:
    uses: ./.github/workflows/ci.yml

  build:
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v5
        with:
          persist-credentials: false
      # Temurin's runtime needs only glibc, which gives the manylinux wheel that PyPI asks for.
      - uses: actions/setup-java@v5
        with:
          distribution: temurin
          java-version: 25
      - name: Build the wheel and the tarball
        run: |
          SOURCE_DATE_EPOCH=$(git log -1 --format=%ct) make dist
          cd dist
          # These names fail the job if the tag is not pom.xml's version, or the wheel is not manylinux.
          version=${GITHUB_REF_NAME#v}
          sha256sum "rocvet-$version"-py3-none-manylinux*.whl "rocvet-$version-linux-x86_64.tar.gz" >SHA256SUMS
      - uses: actions/upload-artifact@v4
        with:
          name: dist
          path: dist/
          if-no-files-found: error

  # With no checkout, the wheel can use nothing but its own files.
  test-wheel:
    needs: build
    runs-on: ubuntu-24.04
    timeout-minutes: 20
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: dist
          path: dist
      - name: Install the wheel beside a CPU build of torch
        run: |
          (cd dist && sha256sum --check SHA256SUMS)
          python3 -m venv venv
          venv/bin/pip install --no-index dist/rocvet-*.whl
          venv/bin/pip install --index-url https://download.pytorch.org/whl/cpu torch numpy
      - name: Run check, fix and test
        run: |
          test "$(venv/bin/rocvet --version)" = "rocvet ${GITHUB_REF_NAME#v}"
          venv/bin/rocvet check --python venv --gfx gfx1100 >check.txt || test $? = 1
          grep cpu-wheel check.txt
          venv/bin/rocvet fix --python venv --gfx gfx1100 --dry-run || test $? = 1
          venv/bin/rocvet test --python venv --device cpu

  github:
    needs: [test, test-wheel]
    runs-on: ubuntu-24.04
    permissions:
      contents: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: dist
          path: dist
      - name: Attach the packages and their checksums
        env:
          GH_TOKEN: ${{ github.token }}
          GH_REPO: ${{ github.repository }}
        run: |
          gh release create "$GITHUB_REF_NAME" dist/* --verify-tag --title "rocvet ${GITHUB_REF_NAME#v}" \
            --notes "[What has changed]($GITHUB_SERVER_URL/$GH_REPO/blob/$GITHUB_REF_NAME/CHANGELOG.md)"

  # It comes last, since PyPI never takes a version twice.
  pypi:
    needs: github
    runs-on: ubuntu-24.04
    environment: pypi
    permissions:
      id-token: write
    steps:
      - uses: actions/download-artifact@v5
        with:
          name: dist
          path: dist
      - name: Keep only the wheel, since PyPI would take the tarball for source
        run: rm dist/*.tar.gz dist/SHA256SUMS
      - uses: pypa/gh-action-pypi-publish@release/v1

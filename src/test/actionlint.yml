# The linter of .github/workflows, for ./lab test lint.
name: watermark-lab-actionlint
channels:
  - conda-forge
  - nodefaults
dependencies:
  - actionlint=1.7.12

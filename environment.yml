# conda env create -f environment.yml && conda activate larkfield && larkfield lab
name: larkfield
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python>=3.15
  - pip
  - pip:
      - -e .[test]  # the one list of dependencies is in pyproject.toml

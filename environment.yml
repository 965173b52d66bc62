name: sparknames
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.14 # Binder's builder refuses a newer one.
  - openjdk=21 # run.py installs this version too.
  - jupyterlab>=4.6
  - ipywidgets>=8.1
  - nbval=0.11
  - pandas>=3
  - pip
  - pip:
      # conda-forge has no PySpark 4.3, and the saved outputs come from this release.
      - pyspark==4.3.0
      - -e .[course,test]

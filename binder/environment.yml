# The learner's environment, on Binder and for ./lab alike. ./lab reads only plain
# "- name=version" lines, and installs them from conda-forge.
name: watermark-lab
channels:
  - conda-forge
  - nodefaults
dependencies:
  - python=3.13
  - openjdk=17 # Unpinned, conda brings a JDK too new for Flink.
  - ijava=1.4.0
  - jupyterlab=4.6.4
  - jupyter_server=2.21.1
  - nbclient=0.11.0
  - nbconvert-core=7.17.2
  - maven=3.9.16

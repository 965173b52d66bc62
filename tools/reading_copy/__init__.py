"""Components of the site that tools/build_site.py builds. Static files are in tools/site/."""

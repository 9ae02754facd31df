# SPDX-License-Identifier: GPL-2.0
# The Debian packages, built in a copy of the source so that Debian's flags touch no object of ours.

DEB_TREE := build/deb/soctap-$(VERSION)
DEB_SOURCES := CHANGELOG.md Kbuild LICENSE Makefile README.md docs dts-notes include kmod mk tests tools user

.PHONY: deb
deb:
	@tools/deps deb
	rm -rf build/deb
	mkdir -p $(DEB_TREE)
	cp -r $(DEB_SOURCES) tools/packaging/debian $(DEB_TREE)/
	sed -e 's/@VERSION@/$(VERSION)/' -e "s/@DATE@/$$(date -R)/" \
		tools/packaging/debian/changelog.in >$(DEB_TREE)/debian/changelog
	sed -i "s/@LLVM@/$$(tools/llvm-version)/" $(DEB_TREE)/debian/control
	cd $(DEB_TREE) && MAKEFLAGS= dpkg-buildpackage --build=binary --no-sign --no-pre-clean
	rm -rf $(DEB_TREE)
	@ls build/deb/*.deb

# make install, uninstall  honour PREFIX and DESTDIR, and the folders below
# make dist                writes build/tally-VERSION.tar.gz
# make deb                 writes build/tally_VERSION_ARCH.deb

PREFIX ?= /usr/local
BINDIR ?= $(PREFIX)/bin
LIBDIR ?= $(PREFIX)/lib
INCLUDEDIR ?= $(PREFIX)/include
DATADIR ?= $(PREFIX)/share
MANDIR ?= $(DATADIR)/man
DOCDIR ?= $(DATADIR)/doc/tally
COMPLETIONDIR ?= $(DATADIR)/bash-completion/completions

PROGRAM_NAMES := tally $(addprefix tally-,$(COMMANDS))
DOCUMENTS := README.md $(addsuffix /README.md,libfmt spec/reader testdata tools) \
	$(wildcard libfmt/examples/*.c libfmt/tally.h spec/*.md spec/*.png spec/reader/*.py spec/reader/*/*.py)

.PHONY: install uninstall dist deb

# After `make`, this writes nothing in the build folder, so sudo leaves no file of root's there.
install: all
	install -d "$(DESTDIR)$(BINDIR)" "$(DESTDIR)$(LIBDIR)/pkgconfig" "$(DESTDIR)$(INCLUDEDIR)" \
		"$(DESTDIR)$(MANDIR)/man1" "$(DESTDIR)$(MANDIR)/man5" "$(DESTDIR)$(COMPLETIONDIR)"
	install -m 755 $(addprefix $(BUILD)/bin/,$(PROGRAM_NAMES)) "$(DESTDIR)$(BINDIR)"
	install -m 644 libfmt/tally.h "$(DESTDIR)$(INCLUDEDIR)"
	install -m 644 $(STATIC_LIBRARY) $(SHARED_LIBRARY) "$(DESTDIR)$(LIBDIR)"
	ln -sf $(notdir $(SHARED_LIBRARY)) "$(DESTDIR)$(LIBDIR)/$(SONAME)"
	ln -sf $(SONAME) "$(DESTDIR)$(LIBDIR)/libtally.so"
	sed -e 's|@PREFIX@|$(PREFIX)|; s|@LIBDIR@|$(LIBDIR)|; s|@INCLUDEDIR@|$(INCLUDEDIR)|' \
		-e 's|@VERSION@|$(VERSION)|' tools/packaging/tally.pc.in \
		>"$(DESTDIR)$(LIBDIR)/pkgconfig/tally.pc"
	chmod 644 "$(DESTDIR)$(LIBDIR)/pkgconfig/tally.pc"
	tools/packaging/write-manual "$(DESTDIR)$(MANDIR)" "$(DESTDIR)$(COMPLETIONDIR)" \
		$(addprefix $(BUILD)/bin/,$(PROGRAM_NAMES))
	for file in $(DOCUMENTS); do install -D -m 644 $$file "$(DESTDIR)$(DOCDIR)/$$file" || exit; done

installed = $(foreach file,$(2),"$(DESTDIR)$(1)/$(file)")
uninstall:
	rm -f $(call installed,$(BINDIR),$(PROGRAM_NAMES)) $(call installed,$(INCLUDEDIR),tally.h) \
		$(call installed,$(LIBDIR),libtally.a libtally.so $(SONAME) $(notdir $(SHARED_LIBRARY))) \
		$(call installed,$(LIBDIR),pkgconfig/tally.pc) $(call installed,$(COMPLETIONDIR),tally) \
		$(call installed,$(MANDIR),$(PROGRAM_NAMES:%=man1/%.1) man5/tally.5) \
		$(call installed,$(DOCDIR),$(DOCUMENTS))
	rm -rf $(call installed,$(DOCDIR),spec/reader/__pycache__ spec/reader/tally_reader/__pycache__)
	if [ -d "$(DESTDIR)$(DOCDIR)" ]; then find "$(DESTDIR)$(DOCDIR)" -type d -empty -delete; fi

dist:
	@mkdir -p $(BUILD)
	tar -czf $(BUILD)/tally-$(VERSION).tar.gz --transform 's,^,tally-$(VERSION)/,S' --sort=name \
		--owner=0 --group=0 --numeric-owner --exclude-vcs-ignores --exclude=__pycache__ \
		Makefile README.md libfmt tools spec testdata tests $(filter-out . .. .git .%_cache,$(wildcard .*))

deb:
	@$(PACKAGES) check converters recorder deb
	rm -rf $(BUILD)/deb
	$(MAKE) install DESTDIR=$(abspath $(BUILD))/deb PREFIX=/usr \
		LIBDIR=/usr/lib/$$(dpkg-architecture -qDEB_HOST_MULTIARCH)
	tools/packaging/make-deb $(BUILD)/deb $(VERSION) $(BUILD)

# Installs and packages abigate.

PREFIX ?= /usr/local
PACKAGING_BUILD := $(CHECKER_BUILD)/packaging
INSTALL_ROOT = $(DESTDIR)$(PREFIX)
DIST_NAME := abigate-$(CHECKER_VERSION)

.PHONY: install uninstall dist deb

$(PACKAGING_BUILD)/describe: checker/packaging/describe.c $(CHECKER_LIBRARY_OBJECTS)
	@mkdir -p $(@D)
	$(QUIET)$(CC) $(CHECKER_CPPFLAGS) $(CPPFLAGS) $(CHECKER_WARNINGS) $(CFLAGS) $(LDFLAGS) -o $@ $^ $(CHECKER_LIBS)

# Each template has a line @COMMANDS@, which becomes what the command table says.
$(PACKAGING_BUILD)/%: checker/packaging/%.in $(PACKAGING_BUILD)/describe
	$(QUIET)$(PACKAGING_BUILD)/describe $(suffix $@) >$@.commands
	$(QUIET)sed -e 's/@VERSION@/$(CHECKER_VERSION)/' -e '/^@COMMANDS@$$/{r $@.commands' -e 'd}' $< >$@.tmp
	@mv $@.tmp $@

INSTALLED_FILES := $(CHECKER_BUILD)/abigate $(PACKAGING_BUILD)/abigate.1 $(PACKAGING_BUILD)/abigate.bash

install: $(INSTALLED_FILES) ## Install abigate, its manual and its completion: [PREFIX=...] [DESTDIR=...]
	install -D -m 755 $(CHECKER_BUILD)/abigate "$(INSTALL_ROOT)/bin/abigate"
	install -D -m 644 $(PACKAGING_BUILD)/abigate.1 "$(INSTALL_ROOT)/share/man/man1/abigate.1"
	install -D -m 644 $(PACKAGING_BUILD)/abigate.bash "$(INSTALL_ROOT)/share/bash-completion/completions/abigate"
	install -D -m 644 -t "$(INSTALL_ROOT)/share/doc/abigate" docs/*.md
	install -D -m 644 -t "$(INSTALL_ROOT)/share/abigate" checker/formats/*.schema.json

uninstall: ## Remove what install put there
	rm -f "$(INSTALL_ROOT)/bin/abigate" "$(INSTALL_ROOT)/share/man/man1/abigate.1" \
		"$(INSTALL_ROOT)/share/bash-completion/completions/abigate"
	rm -rf "$(INSTALL_ROOT)/share/doc/abigate" "$(INSTALL_ROOT)/share/abigate"

dist: ## Pack the last commit's sources as build/abigate-VERSION.tar.gz
	@mkdir -p $(CHECKER_BUILD)
	git archive --prefix=$(DIST_NAME)/ -o $(CHECKER_BUILD)/$(DIST_NAME).tar.gz HEAD

deb: $(INSTALLED_FILES) ## Make the Debian package build/abigate_VERSION_ARCH.deb
	rm -rf $(PACKAGING_BUILD)/debian
	$(MAKE) -f checker/checker.mk install PREFIX=/usr DESTDIR=$(PACKAGING_BUILD)/debian/abigate
	checker/packaging/make-deb $(PACKAGING_BUILD) $(CHECKER_VERSION) $(CHECKER_BUILD)

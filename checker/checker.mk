# Builds and tests abigate. Included by the top Makefile, and run from the top folder.

# gcc's vectoriser pairs up the fields of small structs through the stack, which slows the DWARF reader.
CFLAGS ?= -O2 -g -fno-tree-vectorize
CHECKER_BUILD ?= build
CHECKER_VERSION := $(shell cat checker/VERSION)
CHECKER_PACKAGES := libdw libelf jansson zlib libzstd
CHECKER_CPPFLAGS := -std=gnu11 -D_GNU_SOURCE -Ichecker/src -I$(CHECKER_BUILD)/checker \
	-DABIGATE_VERSION=\"$(CHECKER_VERSION)\"
CHECKER_WARNINGS := -Wall -Wextra -Wshadow -Wstrict-prototypes -Wmissing-prototypes -Wvla -Wswitch-enum $(WERROR)
CHECKER_LIBS = $(shell pkg-config --libs $(CHECKER_PACKAGES)) -liberty -ldl -pthread

CHECKER_SOURCES := $(wildcard checker/src/*/*.c)
CHECKER_OBJECTS := $(CHECKER_SOURCES:checker/src/%.c=$(CHECKER_BUILD)/checker/%.o)
CHECKER_LIBRARY_OBJECTS := $(filter-out %/main.o,$(CHECKER_OBJECTS))

# V=1 shows the commands.
QUIET := $(if $(filter 1,$(V)),,@)
SILENT := $(findstring s,$(firstword -$(MAKEFLAGS)))
ANNOUNCE_BUILD = $(if $(ANNOUNCED)$(SILENT),,$(eval ANNOUNCED := yes)$(info Building $(CHECKER_BUILD)/abigate))

$(CHECKER_BUILD)/abigate: $(CHECKER_OBJECTS)
	$(ANNOUNCE_BUILD)
	$(QUIET)$(CC) $(CFLAGS) $(LDFLAGS) -o $@.tmp $^ $(CHECKER_LIBS)
	@mv $@.tmp $@

$(CHECKER_BUILD)/checker/%.o: checker/src/%.c checker/VERSION
	@mkdir -p $(@D)
	$(ANNOUNCE_BUILD)
	$(QUIET)$(CC) $(CHECKER_CPPFLAGS) $(CPPFLAGS) $(CHECKER_WARNINGS) $(CFLAGS) -MMD -MP -c -o $@ $<

-include $(CHECKER_OBJECTS:.o=.d)
-include checker/*/rules.mk

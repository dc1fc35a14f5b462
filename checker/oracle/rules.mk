# The oracle, which runs old programs on new libraries. See docs/oracle.md.

ORACLE_BUILD := $(CHECKER_BUILD)/oracle
ORACLE_OBJECTS := $(patsubst checker/oracle/%.c,$(ORACLE_BUILD)/%.o,$(wildcard checker/oracle/*.c))
SEED ?= 1
PAIRS ?= 20000

$(ORACLE_BUILD)/%.o: checker/oracle/%.c
	@mkdir -p $(@D)
	$(CC) $(CHECKER_CPPFLAGS) $(CPPFLAGS) $(CHECKER_WARNINGS) $(CFLAGS) -MMD -MP -c -o $@ $<

$(ORACLE_BUILD)/runner.h: checker/oracle/runner.h
	@mkdir -p $(@D)
	cp $< $@

$(ORACLE_BUILD)/oracle: $(ORACLE_OBJECTS) $(CHECKER_LIBRARY_OBJECTS) $(ORACLE_BUILD)/runner.h
	$(CC) $(CFLAGS) $(LDFLAGS) -o $@ $(filter %.o,$^) $(CHECKER_LIBS)

-include $(ORACLE_OBJECTS:.o=.d)

.PHONY: oracle

checker-test-programs: $(ORACLE_BUILD)/oracle

oracle: $(CHECKER_BUILD)/abigate $(ORACLE_BUILD)/oracle ## Run old programs on random new libraries [SEED=1 PAIRS=20000]
	$(ORACLE_BUILD)/oracle $(CHECKER_BUILD)/abigate --abidiff abidiff --seed $(SEED) --pairs $(PAIRS)

# The checker's tests. All print TAP.

UNIT_TESTS := $(patsubst checker/tests/unit/%.c,$(CHECKER_BUILD)/unit/%,$(wildcard checker/tests/unit/*_test.c))
CHECKER_MAKE := $(MAKE) -s -j$(shell nproc) -f checker/checker.mk
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all

.PHONY: checker-test-programs checker-test checker-test-sanitized checker-test-full

$(CHECKER_BUILD)/unit/%: checker/tests/unit/%.c $(CHECKER_LIBRARY_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CHECKER_CPPFLAGS) -Ichecker/tests $(CHECKER_WARNINGS) $(CFLAGS) $(LDFLAGS) -MMD -MP -o $@ \
		$< $(CHECKER_LIBRARY_OBJECTS) $(CHECKER_LIBS) -lcmocka

-include $(UNIT_TESTS:=.d)

checker-test-programs: $(CHECKER_BUILD)/abigate $(UNIT_TESTS)

checker-test: checker-test-programs ## Only the checker's tests
	@status=0; \
	for test in $(UNIT_TESTS); do CMOCKA_MESSAGE_OUTPUT=TAP $$test || status=1; done; \
	ABIGATE=$(CHECKER_BUILD)/abigate bats --tap --print-output-on-failure checker/tests && exit $$status

# The sanitizers' own exit status is 1 by default, which a test would take for a finding.
checker-test-sanitized: ## The checker's tests under ASan and UBSan
	@ASAN_OPTIONS=exitcode=99 UBSAN_OPTIONS=exitcode=99:print_stacktrace=1 $(CHECKER_MAKE) \
		CHECKER_BUILD=$(CHECKER_BUILD)/sanitized CFLAGS='-O1 -g $(SANITIZERS)' checker-test

checker-test-full: $(CHECKER_BUILD)/abigate
	@$(CHECKER_MAKE) CHECKER_BUILD=$(CHECKER_BUILD)/threads CFLAGS='-O1 -g -fsanitize=thread' \
		$(CHECKER_BUILD)/threads/abigate
	@ABIGATE=$(CHECKER_BUILD)/abigate bats --tap --print-output-on-failure checker/tests/full

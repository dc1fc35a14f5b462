# The assembler embeds these, so the compiler's dependency lists miss them.
$(CHECKER_BUILD)/checker/report/html.o: checker/formats/page.css checker/formats/page.js

docs/rules.md: $(CHECKER_BUILD)/abigate
	$< explain --format markdown -o $@

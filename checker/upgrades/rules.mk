.PHONY: upgrades

upgrades: $(CHECKER_BUILD)/abigate ## Compare real Debian upgrades, beside abidiff: [ONLY='lz4 zlib']
	@ci/setup full
	@checker/upgrades/run $< $(CHECKER_BUILD)/upgrades $(ONLY)

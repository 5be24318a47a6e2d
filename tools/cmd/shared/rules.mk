# What several commands share, and that needs both cli and analysis.

$(BUILD)/bin/tally-svg $(BUILD)/bin/tally-pprof: $(call objects,tools/cmd/shared) \
	$(BUILD)/obj/tools/cmd/folded/gather.o

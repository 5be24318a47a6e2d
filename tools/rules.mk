# Each layer is an archive, and each command names the layers that it may use. A call that points
# the wrong way therefore fails to link.

LAYERS := support abi symbols ingest live import analysis cli
layers = $(patsubst %,$(BUILD)/obj/%.a,$(1) support libfmt)
$(foreach layer,$(LAYERS),$(eval $(BUILD)/obj/$(layer).a: $(call objects,tools/$(layer))))

# Unused libraries are dropped at link time, so that each command loads only what it calls.
CONVERTER_LIBS := -Wl,--as-needed -lcsv -liberty -lz -lm
ELF_LIBS := -ldw -lelf
ALL_LIBS = $(CONVERTER_LIBS) $(ELF_LIBS) -lzstd -lz -pthread

# A command is tools/cmd/NAME.c and whatever is in tools/cmd/NAME/.
COMMANDS := $(filter-out tally,$(basename $(notdir $(wildcard tools/cmd/*.c))))
LIVE_COMMANDS := record events selftest
CONVERTERS := $(filter-out $(LIVE_COMMANDS) import symbolize,$(COMMANDS))
programs = $(patsubst %,$(BUILD)/bin/tally-%,$(filter $(COMMANDS),$(1)))
DISPATCHER := $(if $(wildcard tools/cmd/tally.c),$(BUILD)/bin/tally)

$(call programs,$(COMMANDS)): $(BUILD)/bin/tally-%: $(BUILD)/obj/tools/cmd/%.o \
		$$(call objects,tools/cmd/$$*)
	@mkdir -p $(@D)
	$(LINK) -o $@ $(filter %.o,$^) $(filter %.a,$^) $(LIBS) $(LDLIBS)

$(BUILD)/bin/tally: $(BUILD)/obj/tools/cmd/tally.o $(call layers,cli)
	@mkdir -p $(@D)
	$(LINK) -o $@ $^ $(CONVERTER_LIBS) $(LDLIBS)

LIBS = $(ALL_LIBS)
$(call programs,$(CONVERTERS)): LIBS = $(CONVERTER_LIBS)
$(call programs,$(CONVERTERS)): $(call layers,analysis cli)
$(call programs,$(LIVE_COMMANDS)): $(call layers,live ingest abi symbols analysis cli)
$(call programs,import): $(call layers,import ingest abi symbols analysis cli)
$(call programs,symbolize): $(call layers,symbols analysis cli)

.PHONY: converters
converters: $(DISPATCHER) $(call programs,$(CONVERTERS))
all: $(DISPATCHER) $(call programs,$(COMMANDS))

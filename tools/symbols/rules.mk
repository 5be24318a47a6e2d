# make static  builds build/static/tally-record, one file that records on a machine with nothing
#              installed. It holds glibc and elfutils, which are under the LGPL.

STATIC_RECORDER := $(BUILD)/static/tally-record

$(STATIC_RECORDER): $(BUILD)/obj/tools/cmd/record.o $(call objects,tools/cmd/record) \
		$(call layers,live ingest abi symbols analysis cli)
	@mkdir -p $(@D)
	$(LINK) -static -s -Wl,--gc-sections -o $@ $^ $(ALL_LIBS) -lm $(LDLIBS)

.PHONY: static
static: $(STATIC_RECORDER)

# The sanitizers cannot be linked statically, and not every system has the archives.
has_archive = $(filter /%,$(shell $(CC) -print-file-name=lib$(1).a))
ifeq ($(SANITIZE),)
test-programs: $$(if $$(and $$(wildcard tools/cmd/record.c),$$(call has_archive,dw)),static)
endif

$(BUILD)/tests/workloads/frameless: WORKLOAD_FLAGS := -O2 -g -fomit-frame-pointer

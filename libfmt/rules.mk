LIBRARY_OBJECTS := $(call objects,libfmt libfmt/base libfmt/codec libfmt/reader libfmt/writer)

# The programs link this archive, which leaves the containers in base/ visible to them.
$(BUILD)/obj/libfmt.a: $(LIBRARY_OBJECTS)

SONAME := libtally.so.$(firstword $(subst ., ,$(VERSION)))
STATIC_LIBRARY := $(BUILD)/lib/libtally.a
SHARED_LIBRARY := $(BUILD)/lib/libtally.so.$(VERSION)
OBJCOPY ?= $(shell $(CC) -print-prog-name=objcopy)

# One object with its inner names made local, so that they cannot clash with a user's.
$(STATIC_LIBRARY): $(LIBRARY_OBJECTS)
	@mkdir -p $(@D)
	$(CC) $(CFLAGS) -r -nostdlib -o $(BUILD)/obj/libtally.o $^
	$(OBJCOPY) --wildcard --keep-global-symbol='tally_*' $(BUILD)/obj/libtally.o
	@rm -f $@
	$(AR) rcs $@ $(BUILD)/obj/libtally.o

$(SHARED_LIBRARY): $(LIBRARY_OBJECTS) libfmt/tally.map
	@mkdir -p $(@D)
	$(LINK) -shared -Wl,-soname,$(SONAME),--version-script=libfmt/tally.map -o $@ \
		$(LIBRARY_OBJECTS) -lz $(LDLIBS)
	ln -sf $(@F) $(@D)/$(SONAME)
	ln -sf $(SONAME) $(@D)/libtally.so

all converters: $(STATIC_LIBRARY) $(SHARED_LIBRARY)

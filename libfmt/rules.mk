LIBRARY_OBJECTS := $(call objects,libfmt libfmt/base libfmt/codec libfmt/reader libfmt/writer)

# The programs link this archive, which leaves the containers in base/ visible to them.
$(BUILD)/obj/libfmt.a: $(LIBRARY_OBJECTS)

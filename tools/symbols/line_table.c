#include "symbols/line_table.h"

#include "support/memory.h"

#include <dwarf.h>

/* The state machine of the DWARF 5 standard, section 6.2, less the columns that go unused. */
struct machine {
    struct line_table *table;
    uint64_t first_code;

    unsigned instruction_size;
    int line_base;
    unsigned line_range;
    unsigned opcode_base;
    const uint8_t *operand_counts;

    uint64_t address;
    struct line_row row;

    bool in_sequence;
    bool is_live;
    uint64_t open_address; /* of the last row, which lasts until the next */
    struct line_row open_row;
};

/* Gives the instructions. */
static struct cursor read_header(struct machine *machine, struct cursor section)
{
    uint64_t length = cursor_u32(&section);
    bool is_wide = length == UINT32_MAX;
    struct cursor unit = cursor_slice(&section, is_wide ? cursor_u64(&section) : length);
    unsigned version = cursor_u16(&unit);
    if (version >= 5)
        cursor_u16(&unit); /* the sizes of an address and a segment */
    struct cursor header = cursor_slice(&unit, is_wide ? cursor_u64(&unit) : cursor_u32(&unit));
    machine->instruction_size = cursor_u8(&header);
    unsigned operations_per_instruction = version >= 4 ? cursor_u8(&header) : 1;
    cursor_u8(&header); /* default_is_stmt */
    machine->line_base = (cursor_u8(&header) ^ 0x80) - 0x80;
    machine->line_range = cursor_u8(&header);
    machine->opcode_base = cursor_u8(&header);
    machine->operand_counts = cursor_bytes(&header, machine->opcode_base - 1);
    if (header.failed || version < 2 || version > 5 || operations_per_instruction > 1 ||
        !machine->line_range)
        cursor_fail(&unit);
    return unit;
}

static void begin_sequence(struct machine *machine)
{
    machine->in_sequence = false;
    machine->address = 0;
    machine->row = (struct line_row){.file = 1, .line = 1};
}

static void add_row(struct machine *machine)
{
    struct line_table *table = machine->table;
    if (!machine->in_sequence) {
        /* Linkers put dropped code at 0, or at the very top. */
        machine->is_live =
            machine->address >= machine->first_code && machine->address < UINT64_MAX - 1;
    } else if (machine->is_live && machine->open_address < machine->address) {
        range_index_add(&table->index, machine->open_address, machine->address, table->rows.count);
        must(array_push(&table->rows, machine->open_row));
    }
    machine->in_sequence = true;
    machine->open_address = machine->address;
    machine->open_row = machine->row;
}

/* Modulo 2^32, as line numbers are kept. */
static uint32_t read_signed_varint(struct cursor *cursor)
{
    uint32_t value = 0;
    uint8_t byte;
    unsigned shift = 0;
    do {
        byte = cursor_u8(cursor);
        if (shift < 32) {
            value |= (uint32_t)(byte & 0x7f) << shift;
            shift += 7;
        }
    } while (byte & 0x80);
    return shift < 32 && (byte & 0x40) ? value | UINT32_MAX << shift : value;
}

static void run_extended(struct machine *machine, struct cursor operation)
{
    unsigned opcode = cursor_u8(&operation);
    if (opcode == DW_LNE_end_sequence) {
        add_row(machine);
        begin_sequence(machine);
    } else if (opcode == DW_LNE_set_address) {
        machine->address = operation.left == 4 ? cursor_u32(&operation) : cursor_u64(&operation);
    }
}

static void advance(struct machine *machine, uint64_t instructions)
{
    machine->address += instructions * machine->instruction_size;
}

static void run_standard(struct machine *machine, unsigned opcode, struct cursor *program)
{
    switch (opcode) {
    case DW_LNS_copy:
        add_row(machine);
        break;
    case DW_LNS_advance_pc:
        advance(machine, cursor_varint(program));
        break;
    case DW_LNS_advance_line:
        machine->row.line += read_signed_varint(program);
        break;
    case DW_LNS_set_file:
        machine->row.file = (uint32_t)cursor_varint(program);
        break;
    case DW_LNS_const_add_pc:
        advance(machine, (255 - machine->opcode_base) / machine->line_range);
        break;
    case DW_LNS_fixed_advance_pc:
        machine->address += cursor_u16(program);
        break;
    default:
        for (unsigned left = machine->operand_counts[opcode - 1]; left; left--)
            cursor_varint(program);
    }
}

void line_table_load(struct line_table *table, struct cursor program, uint64_t first_code)
{
    struct machine machine = {.table = table, .first_code = first_code};
    program = read_header(&machine, program);
    begin_sequence(&machine);
    while (program.left) {
        unsigned opcode = cursor_u8(&program);
        if (opcode >= machine.opcode_base) {
            unsigned special = opcode - machine.opcode_base;
            advance(&machine, special / machine.line_range);
            machine.row.line += (uint32_t)(machine.line_base + (int)(special % machine.line_range));
            add_row(&machine);
        } else if (opcode == 0) {
            run_extended(&machine, cursor_slice(&program, cursor_varint(&program)));
        } else {
            run_standard(&machine, opcode, &program);
        }
    }
    if (program.failed || machine.in_sequence)
        line_table_free(table);
    range_index_seal(&table->index);
}

const struct line_row *line_table_find(const struct line_table *table, uint64_t address)
{
    const struct range *range = range_index_find(&table->index, address);
    return range ? &table->rows.items[range->value] : NULL;
}

void line_table_free(struct line_table *table)
{
    range_index_free(&table->index);
    array_free(&table->rows);
}

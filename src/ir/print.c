// Prints the IR as C-like text. An address is `&x`, and a load or store through one drops the `&`,
// so `x = y` is a store of a load. Temporaries, and names that a function reuses, get `%slot`.
#include "ir/print.h"

#include "base/text.h"

#include <inttypes.h>
#include <string.h>

typedef struct {
    IrUnit *unit;
    Builder text;
    int depth;
    Map queued, first_by_name;
    IrFunctions functions;
    IrVariables statics;
} Printer;

static const char *const OPERATORS[] = {"+",  "-",  "*", "/",  "%", "<<", ">>", "&", "|", "^",
                                        "==", "!=", "<", "<=", ">", ">=", "-",  "!", "~"};
static const char *const BUILTINS[] = {"threadIdx", "blockIdx", "blockDim", "gridDim"};
static const char *const SPACES[] = {"unknown", "stack",  "heap",     "static", "pinned",
                                     "managed", "device", "constant", "shared", "local"};

// How the plain kinds are written. %0 to %4 are operands, and @0 and @1 the objects that they point
// to; %o is the operation, %t the type, %m the measured type and %l the label.
static const char *const PATTERNS[] = {
    [IR_SIZEOF] = "sizeof(%m)",
    [IR_LOAD] = "@0",
    [IR_STORE] = "@1 = %0",
    [IR_UPDATE] = "@1 %o= %0",
    [IR_COPY] = "copy<%m>(%0 to %1)",
    [IR_ZERO] = "zero<%m>(%0)",
    [IR_UNARY] = "%o%0",
    [IR_BINARY] = "(%0 %o %1)",
    [IR_CONVERT] = "(%t)%0",
    [IR_AND] = "(%0 && %1)",
    [IR_OR] = "(%0 || %1)",
    [IR_SELECT] = "(%0 ? %1 : %2)",
    [IR_DEFER] = "defer %0",
    [IR_SWITCH] = "switch %0 %1",
    [IR_BREAK] = "break",
    [IR_CONTINUE] = "continue",
    [IR_LABEL] = "%l:",
    [IR_GOTO] = "goto %l",
    [IR_ASSERT] = "assert %0",
    [IR_STOP] = "stop",
    [IR_SET_TYPE] = "set_type(%0, %m)",
};

static void print_node(Printer *printer, const IrNode *node);

#define PRINT(printer, ...) builder_format((printer)->unit->arena, &(printer)->text, __VA_ARGS__)

static bool first_sight(Printer *printer, const void *entity) {
    return map_add(printer->unit->arena, &printer->queued, &entity, sizeof entity);
}

static void queue_function(Printer *printer, IrFunction *function) {
    if (!function->is_library && first_sight(printer, function))
        PUSH(printer->unit->arena, &printer->functions, function);
}

// A library calls a closure or a functor that it is given, and a virtual call finds its target
// through the type, so no IR_FUNCTION names those methods.
static void queue_methods(Printer *printer, IrType *type) {
    if (type->kind != TYPE_RECORD || type->is_library)
        return;
    const IrFunctions *methods = ir_methods(printer->unit, type);
    EACH(method, methods)
        if ((*method)->role == ROLE_CALL_OPERATOR || (*method)->is_virtual)
            queue_function(printer, *method);
}

static void print_variable(Printer *printer, IrVariable *variable) {
    PRINT(printer, "%s", variable->name);
    if (variable->space != SPACE_STACK) {
        if (first_sight(printer, variable))
            PUSH(printer->unit->arena, &printer->statics, variable);
        return;
    }
    if (!map_get_string(&printer->first_by_name, variable->name))
        map_put_string(printer->unit->arena, &printer->first_by_name, variable->name, variable);
    if (!*variable->name || map_get_string(&printer->first_by_name, variable->name) != variable)
        PRINT(printer, "%%%d", variable->slot);
}

static void print_function_name(Printer *printer, const IrFunction *function) {
    PRINT(printer, "%s", function->name);
    EACH(argument, &function->template_arguments) {
        PRINT(printer, argument == function->template_arguments.items ? "<" : ", ");
        if (argument->type)
            PRINT(printer, "%s", argument->type->spelling);
        else
            PRINT(printer, "%" PRId64, argument->value);
    }
    PRINT(printer, "%s", function->template_arguments.count ? ">" : "");
}

static void print_string(Printer *printer, const char *text) {
    PRINT(printer, "\"");
    for (const unsigned char *byte = (const unsigned char *)text; *byte; byte++)
        PRINT(printer, *byte < ' ' || *byte > '~' || strchr("\"\\", *byte) ? "\\x%02x" : "%c",
              *byte);
    PRINT(printer, "\"");
}

static void print_place(Printer *printer, const IrNode *address);

static void print_pattern(Printer *printer, const IrNode *node, const char *pattern) {
    for (; *pattern; pattern++) {
        if (*pattern == '@')
            print_place(printer, ir_operand(node, (size_t)(*++pattern - '0')));
        else if (*pattern != '%')
            PRINT(printer, "%c", *pattern);
        else if (*++pattern == 'o')
            PRINT(printer, "%s", OPERATORS[node->operation]);
        else if (*pattern == 'l')
            PRINT(printer, "%s", node->text);
        else if (*pattern == 't' || *pattern == 'm')
            PRINT(printer, "%s", (*pattern == 't' ? node->type : node->measured)->spelling);
        else
            print_node(printer, ir_operand(node, (size_t)(*pattern - '0')));
    }
}

// Prints the object at an address.
static void print_place(Printer *printer, const IrNode *address) {
    if (address->kind == IR_VARIABLE) {
        print_variable(printer, address->variable);
    } else if (address->kind == IR_FIELD) {
        const IrField *field = address->field;
        IrKind base = ir_operand(address, 0)->kind;
        bool direct = base == IR_VARIABLE || base == IR_FIELD || base == IR_INDEX;
        print_pattern(printer, address, direct ? "@0." : "%0->");
        PRINT(printer, field->is_base ? "(%s)" : "%s",
              field->is_base ? field->type->spelling : field->name);
    } else if (address->kind == IR_INDEX) {
        print_pattern(printer, address, "%0[%1]");
    } else {
        PRINT(printer, "*");
        print_node(printer, address);
    }
}

static void print_list(Printer *printer, const IrNode *node, size_t first) {
    PRINT(printer, "(");
    for (size_t index = first; index < node->operands.count; index++) {
        PRINT(printer, "%s", index > first ? ", " : "");
        print_node(printer, node->operands.items[index]);
    }
    PRINT(printer, ")");
}

static void print_scope(Printer *printer, const IrNode *node) {
    PRINT(printer, "{");
    printer->depth++;
    EACH(statement, &node->operands) {
        PRINT(printer, "\n%*s", 2 * printer->depth, "");
        print_node(printer, *statement);
    }
    PRINT(printer, "\n%*s}", 2 * --printer->depth, "");
}

static void print_declaration(Printer *printer, IrVariable *variable) {
    print_variable(printer, variable);
    PRINT(printer, ": %s%s", variable->type->spelling, variable->by_value ? " by value" : "");
    queue_methods(printer, variable->type);
}

static const char *pattern_of(const IrNode *node) {
    switch (node->kind) {
    case IR_IF:
        return ir_operand(node, 2) ? "if %0 %1 else %2" : "if %0 %1";
    case IR_LOOP:
        return node->body_first ? "do (%0; %2) %1" : "loop (%0; %2) %1";
    case IR_CASE:
        return ir_operand(node, 0) ? "case %0 to %1:" : "default:";
    case IR_RETURN:
        return ir_operand(node, 0) ? "return %0" : "return";
    default:
        return node->yields_old ? "old @1 %o= %0" : PATTERNS[node->kind];
    }
}

static void print_node(Printer *printer, const IrNode *node) {
    if (!node)
        return;
    switch (node->kind) {
    case IR_INTEGER:
        if (node->is_line)
            PRINT(printer, "__LINE__");
        else
            PRINT(printer, "%" PRId64, node->integer);
        break;
    case IR_REAL:
        PRINT(printer, "%gf", node->real);
        break;
    case IR_STRING:
        print_string(printer, node->text);
        break;
    case IR_FUNCTION:
        print_function_name(printer, node->function);
        queue_function(printer, node->function);
        break;
    case IR_BUILTIN:
        PRINT(printer, "%s.%c", BUILTINS[node->builtin / 3], 'x' + node->builtin % 3);
        break;
    case IR_VARIABLE:
    case IR_FIELD:
    case IR_INDEX:
        PRINT(printer, "&");
        print_place(printer, node);
        break;
    case IR_CALL:
        print_pattern(printer, node, node->is_virtual ? "virtual %0" : "%0");
        print_list(printer, node, 1);
        break;
    case IR_LAUNCH:
        print_pattern(printer, node, "%0<<<%1, %2, %3, %4>>>");
        print_list(printer, node, 5);
        break;
    case IR_OPAQUE:
        PRINT(printer, "opaque");
        if (node->text)
            print_string(printer, node->text);
        // fall through
    case IR_SEQUENCE:
        print_list(printer, node, 0);
        break;
    case IR_TRY:
        EACH(block, &node->operands) {
            PRINT(printer, block == node->operands.items ? "try " : " catch ");
            print_node(printer, *block);
        }
        break;
    case IR_SCOPE:
        print_scope(printer, node);
        break;
    case IR_DECLARE:
        PRINT(printer, "var ");
        print_declaration(printer, node->variable);
        print_pattern(printer, node, ir_operand(node, 0) ? " of %0 bytes" : "");
        break;
    default:
        print_pattern(printer, node, pattern_of(node));
        if (node->kind == IR_SET_TYPE)
            queue_methods(printer, node->measured);
    }
}

static void print_definition(Printer *printer, const IrNode *body) {
    PRINT(printer, "%s", body ? " " : "");
    print_node(printer, body);
    PRINT(printer, "\n\n");
}

static void print_function(Printer *printer, IrFunction *function) {
    const IrNode *body = ir_body(printer->unit, function);
    printer->first_by_name = (Map){0};
    PRINT(printer, "%s ",
          function->is_kernel    ? "kernel"
          : !function->on_device ? "host"
          : function->on_host    ? "host device"
                                 : "device");
    print_function_name(printer, function);
    PRINT(printer, "(%s%s", function->result ? "result; " : "", function->self ? "this; " : "");
    EACH(parameter, &function->parameters) {
        PRINT(printer, "%s", parameter == function->parameters.items ? "" : ", ");
        print_declaration(printer, *parameter);
    }
    PRINT(printer, ") -> %s", function->return_type->spelling);
    print_definition(printer, body);
    if (function->device_twin) {
        PRINT(printer, "as the device compiler sees it: ");
        print_function(printer, function->device_twin);
    }
}

static void print_static(Printer *printer, IrVariable *variable) {
    PRINT(printer, "%s%s%s ", variable->is_extern ? "extern " : "",
          variable->is_const ? "const " : "", SPACES[variable->space]);
    print_declaration(printer, variable);
    print_definition(printer, variable->initializer);
}

const char *ir_print(IrUnit *unit) {
    Printer printer = {.unit = unit};
    EACH(function, &unit->functions)
        queue_function(&printer, *function);
    size_t functions = 0, statics = 0;
    while (functions < printer.functions.count || statics < printer.statics.count) {
        if (functions < printer.functions.count)
            print_function(&printer, printer.functions.items[functions++]);
        else
            print_static(&printer, printer.statics.items[statics++]);
    }
    EACH(remark, &unit->remarks)
        PRINT(&printer, "remark at line %u: %s %s %s\n", remark->location.line, remark->kind,
              remark->subject, remark->detail ? remark->detail : "");
    return builder_text(&printer.text);
}

// What the inline code of each class may use. Only that code and a friend's can make a program
// refer to a private member.
#pragma once

#include "headers/source.h"

// Classes go by the last word of their name, so namesakes share their facts.
struct class_code {
    struct map facts; // by class
    struct map uses;  // by class and word
};

void class_code_init(struct class_code *code, const struct header_source *source);
void class_code_deinit(struct class_code *code);

// `member` is NULL for an operator, and the class's own word for a constructor.
bool class_code_may_use(const struct class_code *code, const struct name *class,
                        const struct name *member);

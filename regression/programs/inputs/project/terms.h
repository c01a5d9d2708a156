#pragma once

enum { TERMS = 4 };

double term(int i);

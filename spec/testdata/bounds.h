#pragma once
#define END(n) min((int)(get_global_id(0) + 1) * WORK, n)

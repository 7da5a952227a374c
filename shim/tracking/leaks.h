#pragma once

#include "shim/leaks/unfreed.h"

#pragma once

#include "input/release.h"

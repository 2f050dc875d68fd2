// touchproof for C++17: handles that free themselves, and exceptions for status codes. MIT OR Apache-2.0.
//
// Each method is the function of touchproof.h with the same name, and answers are its structs. The rules for threads
// are the same: const methods may run side by side. Eigen's vectors, matrices and transforms go in as they are, though
// this file does not include Eigen.

#ifndef TOUCHPROOF_HPP
#define TOUCHPROOF_HPP

#include <touchproof/arguments.hpp>
#include <touchproof/robot.hpp>
#include <touchproof/scene.hpp>
#include <touchproof/shape.hpp>
#include <touchproof/world.hpp>

#endif

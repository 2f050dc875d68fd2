//! Do these shapes touch, and what happens when they do?

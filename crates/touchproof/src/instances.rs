//! Compiles the library's generic code once, for both dimensions.
//!
//! Another crate reuses a generic function, rather than compile it again, where it is `#[inline(never)]` and
//! instantiated here. So each heavy entry is marked so, is generic over the vector alone, and is reached from this list.
//! That is how rustc behaves, and no promise of the language, so CI checks it.

use std::hint::black_box;

use crate::dynamics::{BodyBuilder, World, WorldBuilder, bounce};
use crate::scene::TrialShapes;
use crate::shape::Core;
use crate::{Arrangement, Batch, PairCache, Placed, Proof, Scene, Shape, Sphere, Vec2, Vec3, Vector};

macro_rules! entries {
    ($($entry:expr),+ $(,)?) => {
        black_box([$($entry as *const ()),+]);
    };
}

fn instantiate<V: Vector>() {
    entries![Core::<V>::around, Shape::<V>::ball, Shape::<V>::rounded, Shape::<V>::compound];
    entries![Shape::<V>::numbered_cloud];
    entries![Shape::<V>::mass_properties, Shape::<V>::drawing, Placed::<V>::bounding_box, Sphere::<V>::touches];
    entries![Placed::<V>::within, Placed::<V>::separation, Placed::<V>::clearance, Placed::<V>::proof];
    entries![Placed::<V>::patch, Placed::<V>::axes, Placed::<V>::cast_ray, Placed::<V>::time_of_impact];
    entries![Placed::<V>::nearest_to, PairCache::<V>::touches];
    entries![Placed::<V>::contains_searched, Proof::check::<V>];
    entries![Placed::<V>::overlaps, Placed::<V>::covers, Placed::<V>::shared_region, Placed::<V>::shared_boundary];
    entries![Placed::<V>::relation, Batch::overlaps::<V>, Arrangement::<V>::overlapping_pairs];
    #[cfg(feature = "serde")]
    entries![Shape::<V>::recipe, Shape::<V>::from_recipe];
    entries![Batch::touches::<V>, Batch::separations::<V>, TrialShapes::<V>::stand];
    entries![Batch::cast_rays::<V>, Batch::cast_rays_in_scene::<V>, Batch::contains::<V>];
    entries![Scene::<V>::add_named, Scene::<V>::remove, Scene::<V>::set_pose, Scene::<V>::refit];
    entries![Scene::<V>::set_ignored, Scene::<V>::cast_ray, Scene::<V>::cast_shape_with, Scene::<V>::touched_by];
    entries![Scene::<V>::shapes_within, Arrangement::<V>::any_pair_within, Arrangement::<V>::clearance];
    entries![BodyBuilder::<V>::new, BodyBuilder::<V>::like, BodyBuilder::<V>::build, bounce::<V>];
    entries![WorldBuilder::<V>::build, World::<V>::clone, World::<V>::add, World::<V>::remove, World::<V>::replace];
    entries![World::<V>::apply_impulse_inner, World::<V>::set_gravity_inner, World::<V>::set_friction];
    entries![World::<V>::advance, World::<V>::advance_to_inner, World::<V>::overlaps, World::<V>::ledger];
    entries![World::<V>::cast_ray, World::<V>::cast_shape_with, World::<V>::bodies_within];
    entries![crate::Character::<V>::move_and_slide_inner];
    entries![World::<V>::snapshot, World::<V>::restore, World::<V>::contacts, World::<V>::set_rolling_friction];
    entries![World::<V>::add_joint, World::<V>::remove_joint, World::<V>::replace_joint, World::<V>::joint];
}

#[expect(dead_code, reason = "a static is compiled even if nothing reads it, and the linker then drops it")]
static INSTANCES: [fn(); 2] = [instantiate::<Vec2>, instantiate::<Vec3>];

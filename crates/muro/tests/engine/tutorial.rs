//! The game of the manual's tutorial. `.ci/manual` holds the tutorial's steps against the same file.

include!("../../../../docs/tutorial/main.rs");

fn play(inputs: impl Fn(u64) -> Input) -> Result<World, Error> {
    let mut world = build()?;
    (0..480).try_for_each(|number| tick(&mut world, &inputs(number)))?;
    Ok(world)
}

#[test]
fn the_script_wins() -> Result<(), Error> {
    let world = play(script)?;
    assert_eq!(coins_left(&world), 0);
    assert_eq!(format!("{:.2}", world.body(PLAYER)?.position()), "[22.65, 5.80]");
    Ok(())
}

#[test]
fn without_a_shot_the_lava_sends_the_player_back() -> Result<(), Error> {
    let world = play(|number| Input { fire: false, ..script(number) })?;
    assert_eq!(coins_left(&world), 1);
    assert!(world.body(PLAYER)?.position().x < 7.0);
    Ok(())
}

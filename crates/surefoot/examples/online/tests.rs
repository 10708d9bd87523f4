use crate::game::FIRST_CRATE;
use crate::{Result, STORM, play_match};

#[test]
fn a_match_crosses_the_border_under_loss_and_delay() -> Result {
    let ([west, east], bots) = play_match(STORM)?;
    assert_eq!((west.world.characters().count(), east.world.characters().count()), (0, 3));
    let pushed = east.world.body(east.world.find_body(FIRST_CRATE).ok_or("the crate has not crossed")?)?;
    assert!(west.world.find_body(FIRST_CRATE).is_none());

    for bot in &bots {
        let own = east.world.character(east.world.find_character(bot.player).ok_or("a player is lost")?)?;
        assert!(own.position().x > 10.0);
        assert_eq!(bot.position(), Some(own.position()));
        let seen = bot.replica.drawn(FIRST_CRATE, f64::MAX).ok_or("a client does not see the crate")?;
        assert!(seen.pose.position.distance(pushed.position()) < 1e-3);
        assert_eq!(bot.score.head_shots, bot.score.shots, "{:?}", bot.score);
    }
    assert!(bots[1].score.shots > 10 && bots[2].score.shots > 10);
    // It touches nothing that moves.
    assert_eq!(bots[0].score.corrections, 0);
    Ok(())
}

use surefoot_core::{ContentHash, Diff, Malformed, Reader, State, Writer};
use surefoot_journal::{Journal, JournalOptions, MemorySink, Recording, Simulation};

/// Stands for geometry: it is stored in a block under its hash.
#[derive(Clone, Debug, PartialEq)]
pub struct Map(pub String);

impl Map {
    pub fn hash(&self) -> ContentHash {
        ContentHash::of_written(|out| self.0.write(out))
    }
}

impl State for Map {
    fn write(&self, out: &mut Writer) {
        out.block(self.hash(), |out| self.0.write(out));
    }
    fn read(input: &mut Reader<'_>) -> Result<Self, Malformed> {
        input.block(|input| String::read(input).map(Self))
    }
    fn diff(&self, other: &Self, diff: &mut Diff) {
        self.0.diff(&other.0, diff);
    }
}

#[derive(Clone, Debug, Default, PartialEq, State)]
pub struct Board {
    pub tick: u64,
    pub position: i64,
    pub speed: i64,
    pub maps: Vec<Map>,
}

#[derive(Clone, Debug, PartialEq, State)]
pub enum Command {
    Push(i64),
    Load(Map),
    Step,
}

/// A game that records itself.
pub struct Game<const REVISION: u32 = 1> {
    pub board: Board,
    pub journal: Option<Journal<Self>>,
    sink: MemorySink,
}

impl<const REVISION: u32> Simulation for Game<REVISION> {
    type State = Board;
    type Command = Command;
    type Error = &'static str;
    const NAME: &str = "game";
    const REVISION: u32 = REVISION;

    fn from_state(board: Board) -> Self {
        Self { board, journal: None, sink: MemorySink::default() }
    }

    fn state(&self) -> &Board {
        &self.board
    }

    fn apply(&mut self, command: &Command) -> Result<(), Self::Error> {
        let board = &mut self.board;
        match command {
            Command::Push(push @ -100..=100) => board.speed = board.speed.wrapping_add(*push),
            Command::Push(_) => return Err("the push is too hard"),
            Command::Load(map) => board.maps.push(map.clone()),
            Command::Step => {
                board.position = board.position.wrapping_add(board.speed);
                board.tick = board.tick.wrapping_add(1);
            }
        }
        if let Some(journal) = &mut self.journal {
            journal.record(command.clone());
            if *command == Command::Step {
                journal.end_tick(board);
            }
        }
        Ok(())
    }

    fn tick(board: &Board) -> u64 {
        board.tick
    }
}

impl Game {
    /// A game with a keyframe every ten ticks, which confirms nothing by itself.
    pub fn recorded() -> Self {
        Self::recorded_with(JournalOptions::default().with_keyframe_interval(10))
    }

    pub fn recorded_with(options: JournalOptions) -> Self {
        let mut game = Self::from_state(Board::default());
        game.journal = Some(Journal::new(game.sink.clone(), &game.board, options));
        game
    }

    pub fn run(&mut self, command: Command) -> &mut Self {
        self.apply(&command).unwrap();
        self
    }

    pub fn play(&mut self, ticks: u64) -> &mut Self {
        for _ in 0..ticks {
            self.run(Command::Push(1)).run(Command::Step);
        }
        self
    }

    pub fn restore(&mut self, board: &Board) -> &mut Self {
        self.board.clone_from(board);
        self.journal().restored(board);
        self
    }

    pub fn journal(&mut self) -> &mut Journal<Self> {
        self.journal.as_mut().unwrap()
    }

    pub fn written(&self) -> Vec<u8> {
        self.sink.bytes()
    }

    pub fn finish(&mut self) -> Vec<u8> {
        self.journal.take().unwrap().finish(&self.board).unwrap();
        self.written()
    }
}

pub fn open(bytes: impl Into<Vec<u8>>) -> Recording<Game> {
    Recording::from_bytes(bytes).unwrap()
}

pub fn map(name: &str) -> Map {
    Map(name.into())
}

pub fn board() -> Board {
    Board { tick: 7, position: -3, speed: 2, maps: vec![map("hills"), map("caves"), map("docks")] }
}

/// A recording of 14 ticks with every kind of block.
pub fn full_recording() -> Vec<u8> {
    let mut game = Game::recorded();
    game.journal().note("player", "Ada");
    game.run(Command::Load(map("hills"))).play(12).run(Command::Push(5));
    game.restore(&board()).play(2).run(Command::Push(3)).finish()
}

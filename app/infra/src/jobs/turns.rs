//! Decides whose job a worker starts next.

use super::queue::Queue;

/// The most jobs of one lane that run at once, so that one slow party cannot take up a whole queue.
const MAX_PER_LANE: usize = 4;

/// One lane of one queue.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lane {
    pub queue: &'static str,
    pub id: u64,
}

/// Holds the queues that one worker serves, and what it is running.
///
/// The queues are in tiers, and a tier gets a turn only when those before it have nothing to start.
/// Within a tier the lanes take turns, one job each. A lane that has jobs in several of the tier's
/// queues spends its turn on the first of them.
pub struct Turns {
    /// Each tier's queues, and the lane that had its last turn.
    tiers: Vec<(Vec<Queue>, u64)>,
    running: Vec<Lane>,
}

impl Turns {
    pub fn new(tiers: Vec<Vec<Queue>>) -> Self {
        Self { tiers: tiers.into_iter().map(|queues| (queues, 0)).collect(), running: Vec::new() }
    }

    /// Returns the names of the queues that have room for another job.
    pub fn open_queues(&self) -> Vec<&'static str> {
        let running = |name| self.running.iter().filter(|lane| lane.queue == name).count();
        let queues = self.tiers.iter().flat_map(|(queues, _)| queues);
        queues.filter(|queue| running(queue.name) < queue.concurrency).map(|it| it.name).collect()
    }

    /// Gives the turn to one of the lanes that have a due job, unless all are full.
    pub fn choose(&mut self, due: &[Lane]) -> Option<Lane> {
        let has_room = |lane: &&Lane| {
            lane.id == 0 || self.running.iter().filter(|it| it == lane).count() < MAX_PER_LANE
        };
        self.tiers.iter_mut().find_map(|(queues, last)| {
            let place = |lane: &Lane| {
                let queue = queues.iter().position(|queue| queue.name == lane.queue)?;
                Some(((lane.id.wrapping_sub(*last).wrapping_sub(1), queue), *lane))
            };
            let (_, lane) =
                due.iter().filter(has_room).filter_map(place).min_by_key(|(place, _)| *place)?;
            *last = lane.id;
            Some(lane)
        })
    }

    pub fn started(&mut self, lane: Lane) {
        self.running.push(lane);
    }

    pub fn ended(&mut self, lane: Lane) {
        if let Some(index) = self.running.iter().position(|it| *it == lane) {
            self.running.swap_remove(index);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn turns() -> Turns {
        let queue = |name| Queue { name, concurrency: 5 };
        Turns::new(vec![vec![queue("first")], vec![queue("high"), queue("low")]])
    }

    fn lane(queue: &'static str, id: u64) -> Lane {
        Lane { queue, id }
    }

    #[test]
    fn lanes_take_turns_and_an_earlier_tier_does_not_lose_their_place() {
        let (mut turns, due) =
            (turns(), [lane("low", 9), lane("low", 3), lane("high", 3), lane("low", 0)]);
        assert_eq!(turns.choose(&due), Some(lane("high", 3)));
        assert_eq!(turns.choose(&[due[0], lane("first", 0)]), Some(lane("first", 0)));
        let next = [(); 3].map(|()| turns.choose(&due).unwrap());
        assert_eq!(next, [lane("low", 9), lane("low", 0), lane("high", 3)]);
    }

    #[test]
    fn a_lane_whose_jobs_hang_leaves_room_for_others() {
        let (mut turns, slow, other) = (turns(), lane("low", 1), lane("low", 2));
        (0..MAX_PER_LANE).for_each(|_| turns.started(slow));
        assert_eq!((turns.choose(&[slow]), turns.choose(&[slow, other])), (None, Some(other)));
        turns.started(other);
        assert_eq!(turns.open_queues(), ["first", "high"]);
        turns.ended(slow);
        assert_eq!((turns.open_queues().len(), turns.choose(&[slow])), (3, Some(slow)));
    }
}

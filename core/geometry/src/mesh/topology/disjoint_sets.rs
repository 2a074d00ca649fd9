/// Sets of the numbers from zero up. Each points towards the lowest of its set.
pub(crate) struct DisjointSets(Vec<u32>);

impl DisjointSets {
    pub(crate) fn new(count: usize) -> Self {
        Self((0..count as u32).collect())
    }

    pub(crate) fn find(&mut self, mut number: u32) -> u32 {
        while self.0[number as usize] != number {
            let grandparent = self.0[self.0[number as usize] as usize];
            self.0[number as usize] = grandparent;
            number = grandparent;
        }
        number
    }

    pub(crate) fn join(&mut self, a: u32, b: u32) {
        let a = self.find(a);
        let b = self.find(b);
        self.0[a.max(b) as usize] = a.min(b);
    }

    /// The set of each number, counted from zero in the order of their lowest, and how many sets there are.
    pub(crate) fn numbered(mut self) -> (Vec<u32>, usize) {
        let mut count = 0;
        for number in 0..self.0.len() {
            let lower = self.0[number] as usize;
            self.0[number] = if lower == number { count } else { self.0[lower] };
            count += u32::from(lower == number);
        }
        (self.0, count as usize)
    }
}

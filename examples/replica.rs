//! Keeps a copy of a document on another thread. The channel could as well be a pipe or a socket.

use std::error::Error;
use std::sync::mpsc;

use pleach::glam::{DAffine3, DVec3};
use pleach::{Document, FileError, Scope, Space};

fn main() -> Result<(), Box<dyn Error>> {
    let mut document = Document::new(pleach::sample::car());
    let (start, mut feed) = document.feed();
    let (sender, receiver) = mpsc::channel::<Vec<u8>>();
    let follower = std::thread::spawn(move || {
        let mut copy = Document::read(&start[..])?;
        for record in receiver {
            copy.apply_records(&record)?;
        }
        Ok::<_, FileError>(copy)
    });

    let bolt = document.scene().find("/Front axle/Right wheel/Bolt[2]")?;
    document.selection_mut().set([&bolt])?;
    let outward = DAffine3::from_translation(DVec3::NEG_Y * 40.0);
    document
        .transaction("Loosen", |edit| edit.transform([&bolt], outward, Space::World, Scope::ThisInstance))?;
    document.transaction("Delete", |edit| edit.delete(&edit.selection(), Scope::ThisInstance))?;
    document.undo();

    let records = feed.read(&document);
    for record in &records {
        sender.send(record.clone())?;
    }
    drop(sender);
    let mut copy = follower.join().expect("the follower does not panic")?;
    assert!(copy.snapshot().to_bytes() == document.snapshot().to_bytes());
    println!("After {} records of {} bytes, the copy is identical.", records.len(), records.concat().len());

    let refusal = copy.apply_records(&records[0]).expect_err("it has had that record");
    println!("The first one again: {refusal}.");
    Ok(())
}

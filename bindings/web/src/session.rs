//! One document with its views, as the worker sees it.

use std::collections::BTreeMap;
use std::fmt;

use js_sys::{Array, Uint8Array};
use pleach::Feed;
use pleach::interop::{Error, ErrorCode, Result, SharedDocument, save_view};
use serde::Deserialize;
use wasm_bindgen::prelude::*;
use web_sys::WebGl2RenderingContext;

use crate::document::{
    Analysis, Change, FileCall, Files, History, HistoryCall, Opening, Query, SelectionCall,
};
use crate::jobs::BetweenFrames;
use crate::view::{ViewCall, WebView};
use crate::wire::{Json, Wire, json, parse};

/// A document and its views.
#[wasm_bindgen]
pub struct Session {
    document: SharedDocument,
    warnings: Vec<String>,
    history: History,
    feed: Option<Feed>,
    views: BTreeMap<u32, WebView>,
    files: Files,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
enum Call {
    Warnings(),
    ReadErrors(),
    Graph(Query),
    Analysis(Analysis),
    Selection(SelectionCall),
    History(HistoryCall),
    Edit(Box<Change>),
    SaveView(u32, String),
    Files(FileCall),
    Save(String),
    View(u32, ViewCall),
}

/// An error as the worker catches it: its code and its message.
#[derive(Debug)]
pub struct Thrown(Error);

impl From<Error> for Thrown {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl From<Thrown> for JsValue {
    fn from(Thrown(error): Thrown) -> Self {
        Array::of2(&error.code().name().into(), &error.to_string().into()).into()
    }
}

#[wasm_bindgen]
impl Session {
    /// Opens what an `Opening` describes.
    #[wasm_bindgen(constructor)]
    pub fn new(opening: &str, bytes: &[u8]) -> Result<Self, Thrown> {
        let opening = parse::<Opening>(opening)?;
        let is_saved = !matches!(opening, Opening::Journal { .. });
        let (document, warnings) = opening.open(bytes)?;
        // An import waits for its jobs, so it must run them itself.
        pleach::set_executor(BetweenFrames);
        Ok(Self {
            history: History::new(&document, is_saved),
            document: SharedDocument::new(document),
            warnings,
            feed: None,
            views: BTreeMap::new(),
            files: Files::new(),
        })
    }

    /// Runs a `Call`, and returns its result.
    pub fn call(&mut self, call: &str, bytes: &[u8]) -> Result<String, Thrown> {
        let (document, wire) = (&self.document, Wire(&self.document));
        let result = match parse(call)? {
            Call::Warnings() => json!(self.warnings),
            Call::ReadErrors() => {
                document.read(|own| Ok(own.read_errors().iter().map(ToString::to_string).collect()))?
            }
            Call::Graph(query) => document.read(|own| query.answer(own.scene(), wire))?,
            Call::Analysis(query) => document.read(|own| query.answer(own.scene(), wire))?,
            Call::Selection(call) => call.run(wire)?,
            Call::History(call) => self.history.run(call, wire)?,
            Call::Edit(change) => change.apply(self.history.transaction()?, bytes)?,
            Call::SaveView(id, name) => {
                let state = view(&mut self.views, id)?.shared().read(|view, scene| Ok(view.state(scene)))?;
                self.history.transaction()?.edit(|edit| save_view(edit, &name, &state))?;
                Json::Null
            }
            Call::Files(call) => document.read(|own| call.write(own, wire, &mut self.files))?,
            Call::Save(name) => document.read(|own| {
                FileCall::Document(name)
                    .write(own, wire, &mut self.files)
                    .inspect(|_| self.history.mark_saved(own))
            })?,
            Call::View(id, call) => view(&mut self.views, id)?.run(call, &mut self.files)?,
        };
        Ok(result.to_string())
    }

    /// The name and the bytes of each file that the last call has made.
    #[wasm_bindgen(js_name = takeFiles)]
    pub fn take_files(&mut self) -> Vec<Array> {
        let entry =
            |(name, bytes): (String, Vec<u8>)| Array::of2(&name.into(), &Uint8Array::from(&bytes[..]));
        self.files.drain(..).map(entry).collect()
    }

    /// What is new in the document and its views since the last call, if anything.
    pub fn news(&mut self) -> Result<Option<String>, Thrown> {
        let document = self.document.read(|own| self.history.news(own, Wire(&self.document)))?;
        let mut views = Vec::new();
        for (id, view) in &mut self.views {
            views.extend(view.news()?.map(|state| json!([id, state])));
        }
        Ok((document.is_some() || !views.is_empty())
            .then(|| json!({ "document": document, "views": views }).to_string()))
    }

    /// Whether the document has unsaved work, and no transaction or drag is under way.
    #[wasm_bindgen(js_name = hasWork)]
    pub fn has_work(&self) -> Result<bool, Thrown> {
        Ok(self.document.read(|own| Ok(self.history.is_modified(own) && !own.has_gesture()))?)
    }

    /// Starts the feed, and returns the document that its records apply to.
    #[wasm_bindgen(js_name = startFeed)]
    pub fn start_feed(&mut self) -> Result<Vec<u8>, Thrown> {
        let (base, feed) = self.document.write(|own| Ok(own.feed()))?;
        self.feed = Some(feed);
        Ok(base)
    }

    /// The records of the feed since the last call.
    #[wasm_bindgen(js_name = readFeed)]
    pub fn read_feed(&mut self) -> Result<Vec<u8>, Thrown> {
        Ok(self
            .document
            .read(|own| Ok(self.feed.as_mut().map(|feed| feed.read(own).concat()).unwrap_or_default()))?)
    }

    /// Adds a view of this size in device pixels.
    #[wasm_bindgen(js_name = addView)]
    pub fn add_view(&mut self, id: u32, width: u32, height: u32) -> Result<(), Thrown> {
        self.views.insert(id, WebView::new(&self.document, [width, height].into())?);
        Ok(())
    }

    /// Removes a view, and cancels its drag.
    #[wasm_bindgen(js_name = removeView)]
    pub fn remove_view(&mut self, id: u32) -> Result<(), Thrown> {
        Ok(self.views.remove(&id).map_or(Ok(()), WebView::close)?)
    }

    /// Gives a view the context to draw in, or none while that is lost.
    #[wasm_bindgen(js_name = setContext)]
    pub fn set_context(&mut self, id: u32, context: Option<WebGl2RenderingContext>) -> Result<(), Thrown> {
        Ok(view(&mut self.views, id)?.set_context(context)?)
    }

    /// Whether a view needs a tick or a frame.
    #[wasm_bindgen(js_name = needsStep)]
    pub fn needs_step(&mut self, id: u32) -> Result<bool, Thrown> {
        Ok(view(&mut self.views, id)?.needs_step()?)
    }

    /// Lets a view handle its input and draw, as far as it needs to. Returns the facts of the frame, if there was one.
    pub fn step(&mut self, id: u32) -> Result<Option<String>, Thrown> {
        Ok(view(&mut self.views, id)?.step()?.map(|facts| facts.to_string()))
    }
}

fn view(views: &mut BTreeMap<u32, WebView>, id: u32) -> Result<&mut WebView> {
    views.get_mut(&id).ok_or_else(|| Error::new(ErrorCode::Closed, "the view is closed"))
}

impl fmt::Debug for Session {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Session").field("document", &self.document).finish_non_exhaustive()
    }
}

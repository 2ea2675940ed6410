//! A [`Server`] in the shape that gix's HTTP transport wants.

use std::cell::RefCell;
use std::io::{self, BufReader, Cursor, Read, Write};
use std::rc::Rc;

use gix_transport::client::blocking_io::http::{self, GetResponse, PostBodyDataKind, PostResponse};

use super::{ADVERTISEMENT, RESULT, Server};
use crate::io::net::{self, Body};
use crate::io::remote::git::Failure;
use crate::io::remote::git::complaint::Listener;

impl<'a, 'b> http::Http for &'a Server<'b> {
    type Headers = Cursor<String>;
    type ResponseBody = BufReader<Answer<'a, 'b>>;
    type PostBody = Draft;

    fn get(
        &mut self,
        _: &str,
        _: &str,
        headers: impl IntoIterator<Item = impl AsRef<str>>,
    ) -> gix::Result<GetResponse<Self::Headers, Self::ResponseBody>> {
        Ok(GetResponse { headers: checked_type(ADVERTISEMENT), body: Answer::new(self, headers, None) })
    }

    fn post(
        &mut self,
        _: &str,
        _: &str,
        headers: impl IntoIterator<Item = impl AsRef<str>>,
        _: PostBodyDataKind,
    ) -> gix::Result<PostResponse<Self::Headers, Self::ResponseBody, Draft>> {
        let draft = Draft::default();
        let body = Answer::new(self, headers, Some(draft.clone()));
        Ok(PostResponse { post_body: draft, headers: checked_type(RESULT), body })
    }

    fn configure(&mut self, _: &dyn std::any::Any) -> gix::Result {
        Ok(())
    }
}

/// gix reads headers only to check the content type, which `accept` does with better errors.
fn checked_type(content_type: &str) -> Cursor<String> {
    Cursor::new(format!("Content-Type: {content_type}\n"))
}

/// A request's body while gix writes it.
#[derive(Clone, Default)]
pub struct Draft(Rc<RefCell<Vec<u8>>>);

impl Write for Draft {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.borrow_mut().write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// A response whose request is sent at the first read, since gix asks for it before it writes the request.
pub struct Answer<'a, 'b> {
    server: &'a Server<'b>,
    headers: Vec<String>,
    draft: Option<Draft>,
    body: Option<Result<Body, Failure>>,
    listener: Listener,
}

impl<'a, 'b> Answer<'a, 'b> {
    fn new(
        server: &'a Server<'b>,
        headers: impl IntoIterator<Item = impl AsRef<str>>,
        draft: Option<Draft>,
    ) -> BufReader<Self> {
        let headers = headers.into_iter().map(|header| header.as_ref().to_owned()).collect();
        BufReader::with_capacity(1 << 16, Answer { server, headers, draft, body: None, listener: Listener::default() })
    }
}

impl Read for Answer<'_, '_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Answer { server, headers, draft, body, listener } = self;
        let send = || server.exchange(headers, draft.take().map(|draft| draft.0.take()).as_deref());
        let body = body.get_or_insert_with(send).as_mut().map_err(|failure| server.fail(failure.clone()))?;
        let count = body.read(buffer).map_err(|error| server.fail(server.word(net::Error::from_io("", error))))?;
        listener.hear(&buffer[..count]).map_or(Ok(count), |said| Err(server.fail(Failure::complaint(&said))))
    }
}
